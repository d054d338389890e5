package dev.pannier.warehouse;

import dev.pannier.shape.ColumnType;

/** A column of a table. */
public record Column(String name, ColumnType type) {}
