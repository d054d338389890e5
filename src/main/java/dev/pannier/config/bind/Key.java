package dev.pannier.config.bind;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a record component a configuration key, named in lower snake case. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Key {
  /** What the key does, for editors and the reference. */
  String value();

  /** The value when the key is left out, as YAML. Lists and maps are then empty anyway. */
  String otherwise() default "";

  /** Whether the value is a credential, which no message may repeat. */
  boolean secret() default false;

  /** Whether the keys of this record stand among those of the record that holds it. */
  boolean inline() default false;
}
