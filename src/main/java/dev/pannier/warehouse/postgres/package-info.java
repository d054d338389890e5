/** PostgreSQL 15 and later as the warehouse. */
@NullMarked
package dev.pannier.warehouse.postgres;

import org.jspecify.annotations.NullMarked;
