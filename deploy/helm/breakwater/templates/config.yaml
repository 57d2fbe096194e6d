apiVersion: v1
kind: Secret
metadata:
  name: {{ include "breakwater.name" . }}-config
  labels: {{- include "breakwater.labels" . | nindent 4 }}
data:
  breakwater.yaml: {{ toYaml .Values.config | b64enc | quote }}
