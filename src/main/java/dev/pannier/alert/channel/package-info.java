/** What is particular to each way of sending an alert: webhooks and email. */
@NullMarked
package dev.pannier.alert.channel;

import org.jspecify.annotations.NullMarked;
