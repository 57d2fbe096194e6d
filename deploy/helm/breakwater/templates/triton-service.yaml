{{- if .Values.triton.podSelector }}
# Headless, so that DNS gives each pod's own address. A stop travels on a stream of its own, which
# anything that balances would send to a pod that does not run the generation.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "breakwater.name" . }}-triton
  labels: {{- include "breakwater.labels" . | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- toYaml .Values.triton.podSelector | nindent 4 }}
  ports:
    - name: tcp-triton
      port: {{ .Values.triton.grpcPort }}
      appProtocol: tcp
{{- end }}
