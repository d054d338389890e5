/** Embedded DuckDB as the warehouse. */
@NullMarked
package dev.pannier.warehouse.duckdb;

import org.jspecify.annotations.NullMarked;
