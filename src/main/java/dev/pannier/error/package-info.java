/** Failures that a user can mend, and the secrets that their messages must not hold. */
@NullMarked
package dev.pannier.error;

import org.jspecify.annotations.NullMarked;
