package dev.pannier.warehouse;

import dev.pannier.config.TableName;

/** A view that Pannier keeps beside a table. */
public record View(TableName name, String query) {}
