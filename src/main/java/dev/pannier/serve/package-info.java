/** What `serve` runs, and when. */
@NullMarked
package dev.pannier.serve;

import org.jspecify.annotations.NullMarked;
