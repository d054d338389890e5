package dev.pannier.source.fanout;

import java.util.List;

/** The listed IDs or parents that one fetch asks for. */
public record FetchBatch(List<FetchKey> keys) {}
