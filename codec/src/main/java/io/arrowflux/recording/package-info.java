/** Records a live stream into a folder of Arrow files, and reads it back from any position. */
@NullMarked
package io.arrowflux.recording;

import org.jspecify.annotations.NullMarked;
