/** Parquet. */
@NullMarked
package dev.pannier.format.parquet;

import org.jspecify.annotations.NullMarked;
