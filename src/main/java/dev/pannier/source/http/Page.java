package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a page once its records are handed over.
 *
 * @param last the page's last element; null if it had none
 * @param number counts from 1
 * @param received the elements of this page and all before it
 */
record Page(
    Request request,
    Reply reply,
    Envelope envelope,
    @Nullable JsonNode last,
    long number,
    long received) {}
