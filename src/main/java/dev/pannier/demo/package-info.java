/** The example shop, played over a few days. */
@NullMarked
package dev.pannier.demo;

import org.jspecify.annotations.NullMarked;
