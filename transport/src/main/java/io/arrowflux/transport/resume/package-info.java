/**
 * Downloads and uploads that go on after a lost connection, built on the plain verbs of any
 * transport.
 */
@NullMarked
package io.arrowflux.transport.resume;

import org.jspecify.annotations.NullMarked;
