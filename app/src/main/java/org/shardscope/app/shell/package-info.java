/** The window around the screens: sidebar, status bar, theme and start-up. */
@NullMarked
package org.shardscope.app.shell;

import org.jspecify.annotations.NullMarked;
