/** Commands, printing and exit codes. */
@NullMarked
package dev.pannier.cli;

import org.jspecify.annotations.NullMarked;
