/** Connections, dialects and the versioned tables that hold Pannier's own state. */
@NullMarked
package dev.pannier.warehouse;

import org.jspecify.annotations.NullMarked;
