/** REST APIs: requests, credentials, retries and paging. */
@NullMarked
package dev.pannier.source.http;

import org.jspecify.annotations.NullMarked;
