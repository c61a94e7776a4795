/** What an application's Jackson mapper, of version 2 or 3, shows and accepts of a class. */
@NullMarked
package io.arrowflux.transport.jackson;

import org.jspecify.annotations.NullMarked;
