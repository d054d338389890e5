/** What can be wrong with a route, and telling people once when it begins and when it clears. */
@NullMarked
package dev.pannier.alert;

import org.jspecify.annotations.NullMarked;
