/** What flows between packages: records, the entries of an extract, and the report of a run. */
@NullMarked
package dev.pannier.record;

import org.jspecify.annotations.NullMarked;
