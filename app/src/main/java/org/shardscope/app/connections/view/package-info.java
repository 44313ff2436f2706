/** The Connections screen, and the questions that connecting raises. */
@NullMarked
package org.shardscope.app.connections.view;

import org.jspecify.annotations.NullMarked;
