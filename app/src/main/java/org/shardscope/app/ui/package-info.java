/** What every screen shares: background work, state views, page parts and the stylesheet. */
@NullMarked
package org.shardscope.app.ui;

import org.jspecify.annotations.NullMarked;
