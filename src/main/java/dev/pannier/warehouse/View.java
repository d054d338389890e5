package dev.pannier.warehouse;

import dev.pannier.record.TableName;

/** A view that Pannier keeps beside a table. */
public record View(TableName name, String query) {}
