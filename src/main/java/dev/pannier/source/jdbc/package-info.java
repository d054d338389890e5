/** Tables and queries of databases, and of the warehouse itself. */
@NullMarked
package dev.pannier.source.jdbc;

import org.jspecify.annotations.NullMarked;
