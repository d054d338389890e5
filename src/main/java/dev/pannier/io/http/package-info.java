/** Pannier's one HTTP client, which API requests and webhooks share. */
@NullMarked
package dev.pannier.io.http;

import org.jspecify.annotations.NullMarked;
