/** The commands that change what is already stored, such as undo, erase and rename. */
@NullMarked
package dev.pannier.mend;

import org.jspecify.annotations.NullMarked;
