/** What happened and how things stand: the run log, health, expectations and metrics. */
@NullMarked
package dev.pannier.status;

import org.jspecify.annotations.NullMarked;
