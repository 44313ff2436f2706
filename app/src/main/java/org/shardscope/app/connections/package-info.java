/** The clusters and servers that the window is connected to, and how screens get theirs. */
@NullMarked
package org.shardscope.app.connections;

import org.jspecify.annotations.NullMarked;
