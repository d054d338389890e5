/** Pannier's own tables in the warehouse. Each is named in SQL only here, and has one store. */
@NullMarked
package dev.pannier.state;

import org.jspecify.annotations.NullMarked;
