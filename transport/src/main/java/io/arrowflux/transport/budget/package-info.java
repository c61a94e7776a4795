/** One server's memory: who may take some, who waits, and who has to give way. */
@NullMarked
package io.arrowflux.transport.budget;

import org.jspecify.annotations.NullMarked;
