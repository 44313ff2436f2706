/** What the gateway reports of itself, its tablets and its throttlers, in vtgate's shapes. */
@NullMarked
package org.shardscope.engine.gateway.session.show;

import org.jspecify.annotations.NullMarked;
