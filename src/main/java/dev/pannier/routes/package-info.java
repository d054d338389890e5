/** Camel wiring: what runs, in what order, and when. */
@NullMarked
package dev.pannier.routes;

import org.jspecify.annotations.NullMarked;
