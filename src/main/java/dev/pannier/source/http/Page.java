package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is left of a page once its records are handed over.
 *
 * @param fields those of the envelope and the headers that may be about paging
 * @param last the page's last element; null if it had none, or no paginator needs it
 * @param size how many elements it had
 * @param number counts from 1
 * @param received the elements of this page and all before it
 */
record Page(
    Request request,
    HttpReply reply,
    Envelope envelope,
    List<ReplyField> fields,
    @Nullable JsonNode last,
    long size,
    long number,
    long received) {}
