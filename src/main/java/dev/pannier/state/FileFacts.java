package dev.pannier.state;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What `pannier.files` keeps of a file, besides its name and date.
 *
 * @param arrivedAt when it was first tried, which orders it among the route's files
 * @param archivedAs where it goes after the commit, relative to its folder
 * @param lineEnd whether its last line is ended, or null if its format has no lines
 */
public record FileFacts(
    String sha256,
    long bytes,
    Instant changedAt,
    Instant arrivedAt,
    String archivedAs,
    @Nullable Boolean lineEnd) {}
