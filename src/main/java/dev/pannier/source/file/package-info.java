/** Drop folders: which files are ready, in what order, and where they go once they are read. */
@NullMarked
package dev.pannier.source.file;

import org.jspecify.annotations.NullMarked;
