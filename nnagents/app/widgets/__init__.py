"""NetLogo's widgets. The Vue files only draw and report; their props are JSON text, which travels fastest."""
