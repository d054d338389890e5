/** What `serve` runs, and when. */
@NullMarked
package dev.pannier.routes.serve;

import org.jspecify.annotations.NullMarked;
