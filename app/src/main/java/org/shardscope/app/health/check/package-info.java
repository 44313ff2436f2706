/** What a health check is given, and what it gives back. */
@NullMarked
package org.shardscope.app.health.check;

import org.jspecify.annotations.NullMarked;
