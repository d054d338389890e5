/** Plumbing: JSON, scratch files, proxies, and the limits that keep memory bounded. */
@NullMarked
package dev.pannier.io;

import org.jspecify.annotations.NullMarked;
