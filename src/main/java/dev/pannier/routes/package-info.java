/** Camel wiring: what runs, and in what order. */
@NullMarked
package dev.pannier.routes;

import org.jspecify.annotations.NullMarked;
