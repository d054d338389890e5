package dev.pannier.config.bind;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names one choice of a sealed configuration type. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Variant {
  String value();

  /** Whether it is written `{type: name, …}` rather than `{name: {…}}`. */
  boolean byType() default false;
}
