package dev.pannier.format;

import dev.pannier.config.ReadOptions;
import dev.pannier.error.Failure;
import dev.pannier.io.Limits;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Input that cannot be read. Whoever knows the input's name adds it with {@link #in}. */
public final class MalformedInput extends Failure {
  private final long line;

  /** The path of the zip's member that is at fault, after a slash; otherwise empty. */
  private final String member;

  private final transient @Nullable Remedy remedy;

  /**
   * The option of {@link ReadOptions} that would let the input be read.
   *
   * @param choices its values, where they are known
   */
  public record Remedy(String option, List<String> choices) {}

  /** A fault of the whole input, which counts as line 0. */
  public MalformedInput(String problem) {
    this(0, problem);
  }

  public MalformedInput(long line, String problem) {
    this(line, problem, null);
  }

  public MalformedInput(long line, String problem, @Nullable Throwable cause) {
    this("", line, problem, cause, null);
  }

  private MalformedInput(
      String member,
      long line,
      String problem,
      @Nullable Throwable cause,
      @Nullable Remedy remedy) {
    super(problem, cause);
    this.remedy = remedy;
    this.member = member;
    this.line = line;
  }

  public static MalformedInput empty() {
    return new MalformedInput(
        "the file is empty, as after a failed export. A table without records still has its header,"
            + " and JSON its []");
  }

  public static MalformedInput tooLarge(long line) {
    return new MalformedInput(
        line, "a record is larger than the limit of " + (Limits.RECORD_BYTES >> 20) + " MB");
  }

  public static MalformedInput tooWide(long line) {
    return new MalformedInput(
        line,
        String.format(Locale.ROOT, "there are more than the limit of %,d columns", Limits.COLUMNS));
  }

  public MalformedInput inMember(String name) {
    return new MalformedInput("/" + name, line, String.valueOf(getMessage()), getCause(), remedy);
  }

  /** The same refusal, of an input that may be read once this option is set. */
  public MalformedInput settledBy(String option) {
    return settledBy(option, List.of());
  }

  /** The same, where the option takes one of these values. */
  public MalformedInput settledBy(String option, List<String> choices) {
    return new MalformedInput(
        member, line, String.valueOf(getMessage()), getCause(), new Remedy(option, choices));
  }

  /** The same refusal, of an input that is plainly in this format. */
  public MalformedInput settledBy(ReadOptions.Format format) {
    return settledBy("format", List.of(format.name().toLowerCase(Locale.ROOT)));
  }

  /** The remedy for a failure that came of such a refusal. */
  public static Optional<Remedy> remedyFor(Failure failure) {
    return Optional.ofNullable(ExceptionUtils.throwableOfType(failure, MalformedInput.class))
        .map(refusal -> refusal.remedy);
  }

  public Failure in(String name) {
    return new Failure(
        name + member + (line > 0 ? ":" + line : "") + ": " + getMessage(),
        remedy == null ? getCause() : this);
  }
}
