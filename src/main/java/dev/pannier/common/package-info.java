/** What every package needs: failures, limits, JSON, durations and secrets. */
@NullMarked
package dev.pannier.common;

import org.jspecify.annotations.NullMarked;
