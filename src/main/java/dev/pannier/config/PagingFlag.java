package dev.pannier.config;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a field of a reply says about paging when it is true, to judge by its name. */
public enum PagingFlag {
  MORE(
      "(has|is|have)?(more|additional)(results?|records|rows|items|elements|entries|pages|data)?"
          + "(available|exists?|remaining|incollection)?|hasmore[a-z]+|(has|is)?next(page)?(exists)?"),
  LAST(
      "(is|at|has|reached)?(last|final)(page|batch)?(reached)?|(is|at|reached)end|(is|has)?nomore[a-z]*"
          + "|(is)?endof(stream|list|data|results|records|pages|file)|eof|(is)?(done|exhausted)"),
  /** Records are missing. False is no promise that this is the last page. */
  CUT_SHORT("(is|was)?(truncated|partial|incomplete)(results?)?|exceededtransferlimit"),
  /** False means that records are missing. True may be about a job, and not about its pages. */
  WHOLE("(is)?(complete|finished)");

  private final Pattern names;

  PagingFlag(String names) {
    this.names = Pattern.compile(names);
  }

  /** Null for a name that has no plain meaning. Only letters count, in either case. */
  public static @Nullable PagingFlag named(String name) {
    String letters = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    for (PagingFlag flag : values()) {
      if (flag.names.matcher(letters).matches()) {
        return flag;
      }
    }
    return null;
  }

  public boolean meansMore() {
    return this == MORE || this == CUT_SHORT;
  }
}
