/** What happened and how things stand: the run log, status, expectations, alerts and retention. */
@NullMarked
package dev.pannier.observe;

import org.jspecify.annotations.NullMarked;
