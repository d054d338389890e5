/**
 * Fills annotated records from YAML files and environment variables, and describes them to editors.
 */
@NullMarked
package dev.pannier.config.bind;

import org.jspecify.annotations.NullMarked;
