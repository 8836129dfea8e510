import {
  type Context,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { version } from "@/package.json";
import type { OtlpProtocol } from "./otlp-protocol";
import type { SpanExporter } from "./spans";

const EXPORTERS = { "http/protobuf": ProtobufExporter, "http/json": JsonExporter };
const KINDS = { request: SpanKind.SERVER, stage: SpanKind.INTERNAL, dispatch: SpanKind.CLIENT };

/**
 * The SDK reads the endpoint, headers, sampler and service name from the environment. It is not
 * registered globally, or Next would add spans of its own, which hold whole URLs.
 */
export function openOtlp(protocol: OtlpProtocol): SpanExporter {
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ "service.name": "toolcrib", "service.version": version }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(new EXPORTERS[protocol]())],
  });
  const tracer = provider.getTracer("toolcrib", version);
  const propagator = new W3CTraceContextPropagator();
  const contextOf = (traceparent: string | undefined): Context =>
    propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
  return {
    start({ name, kind, parent, link, elapsedMs }) {
      const linked = link && trace.getSpanContext(contextOf(link));
      const span = tracer.startSpan(
        name,
        {
          kind: KINDS[kind],
          startTime: elapsedMs ? Date.now() - elapsedMs : undefined,
          links: linked ? [{ context: linked }] : [],
        },
        contextOf(parent),
      );
      const { traceId, spanId, traceFlags } = span.spanContext();
      return {
        traceparent: `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, "0")}`,
        end(attributes, failed, betterName) {
          if (betterName) span.updateName(betterName);
          span.setAttributes(attributes);
          if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
          span.end();
        },
      };
    },
    close: () => provider.shutdown(),
  };
}
