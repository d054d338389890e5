/** Puts a project together, and makes its runs. */
@NullMarked
package dev.pannier.app;

import org.jspecify.annotations.NullMarked;
