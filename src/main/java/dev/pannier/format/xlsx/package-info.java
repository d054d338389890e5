/** Excel workbooks. */
@NullMarked
package dev.pannier.format.xlsx;

import org.jspecify.annotations.NullMarked;
