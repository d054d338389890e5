/** What a target has loaded so far, and what its next load has to do. */
@NullMarked
package dev.pannier.load.plan;

import org.jspecify.annotations.NullMarked;
