package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.state.ExtractKind;
import dev.pannier.values.Spelling;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a source knows about an extract before it reads it.
 *
 * @param name the file's name, or a few words for what is read; messages begin with it
 * @param mode what a stored record's absence means
 * @param datedAt the extract's date, if not `--as-of` or when it began
 * @param spelling asked for at the commit, and earlier only if a key or the cursor needs it
 */
public record ExtractPlan(
    String name,
    ExtractKind kind,
    ExtractMode mode,
    @Nullable Instant datedAt,
    Supplier<Spelling> spelling) {}
